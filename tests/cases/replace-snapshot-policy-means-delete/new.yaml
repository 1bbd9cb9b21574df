Resources:
  X:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
    UpdateReplacePolicy: Snapshot
