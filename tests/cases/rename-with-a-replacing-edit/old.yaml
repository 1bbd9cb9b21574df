Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: jobs
      VisibilityTimeout: 120
      MessageRetentionPeriod: 86400
  Depth:
    Type: AWS::SSM::Parameter
    Properties: {Type: String, Value: !Ref Jobs}
