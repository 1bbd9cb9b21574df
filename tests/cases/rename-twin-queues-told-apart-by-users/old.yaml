AWSTemplateFormatVersion: "2010-09-09"
Resources:
  QueueA:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 120
  QueueB:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 120
  Biller:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/app-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: biller.zip
      Environment:
        Variables:
          QUEUE: !Ref QueueA
  Shipper:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/app-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: shipper.zip
      Environment:
        Variables:
          QUEUE: !Ref QueueB
