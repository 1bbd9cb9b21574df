Resources:
  X:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
