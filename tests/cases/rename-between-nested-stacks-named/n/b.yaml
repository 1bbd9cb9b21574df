Resources:
  H:
    Type: AWS::SNS::Topic
    Properties: {}
  Q:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
