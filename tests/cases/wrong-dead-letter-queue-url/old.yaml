AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Failed:
    Type: AWS::SQS::Queue
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 60
