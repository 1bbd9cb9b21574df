Resources:
  H:
    Type: AWS::SNS::Topic
    Properties: {}
