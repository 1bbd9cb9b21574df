Resources:
  X:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
