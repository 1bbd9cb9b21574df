Parameters:
  Env:
    Type: String
    Default: dev
Conditions:
  Prod:
    Fn::Equals:
    - Ref: Env
    - prod
Outputs:
  Out:
    Condition: Prod
    Value:
      Ref: T
    Export:
      Name:
        Fn::Sub: ${AWS::StackName}-topic
Resources:
  T:
    Type: AWS::SNS::Topic
    Properties: {}
