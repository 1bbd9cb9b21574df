Resources:
  X:
    Type: AWS::SQS::Queue
    Properties: {}
    UpdateReplacePolicy: Snapshot
