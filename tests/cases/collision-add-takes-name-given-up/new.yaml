Resources:
  Q:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs-legacy
  Q2:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
