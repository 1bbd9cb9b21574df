Resources:
  X:
    Type: AWS::Logs::LogGroup
    Properties: {}
