Resources:
  Tasks:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: tasks
      VisibilityTimeout: 120
      MessageRetentionPeriod: 86400
  Depth:
    Type: AWS::SSM::Parameter
    Properties: {Type: String, Value: !Ref Tasks}
