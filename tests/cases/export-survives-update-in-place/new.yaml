AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 90
Outputs:
  JobsArn:
    Value: !GetAtt Jobs.Arn
    Export:
      Name: !Sub ${AWS::StackName}-jobs-arn
