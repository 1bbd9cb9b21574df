AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Invoicer:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/app-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: invoicer.zip
      Description: Sends invoices
      MemorySize: 256
      Timeout: 15
      Environment:
        Variables:
          SENDER: billing@example.com
