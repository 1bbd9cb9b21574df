Resources:
  Q:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
