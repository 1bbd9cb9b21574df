AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Clicks:
    Type: AWS::Kinesis::Stream
    Properties:
      ShardCount: 2
      RetentionPeriodHours: 168
      StreamEncryption: {EncryptionType: KMS, KeyId: alias/clicks}
      Tags:
        - {Key: team, Value: analytics}
  Reader:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/app-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: worker.zip
      Environment:
        Variables:
          STREAM: !Ref Clicks
