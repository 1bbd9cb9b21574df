AWSTemplateFormatVersion: "2010-09-09"
Resources:
  JobQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Join ["-", [!Ref "AWS::StackName", jobs]]
      VisibilityTimeout: 120
