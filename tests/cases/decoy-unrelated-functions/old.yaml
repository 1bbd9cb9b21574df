AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Thumbnailer:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/app-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: thumbnailer.zip
      Description: Resizes uploads
      MemorySize: 2048
      Timeout: 60
      Environment:
        Variables:
          WIDTH: "320"
