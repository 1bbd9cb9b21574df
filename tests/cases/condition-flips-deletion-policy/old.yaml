Transform: AWS::LanguageExtensions
Parameters:
  Env:
    Type: String
    Default: dev
Conditions:
  Prod:
    Fn::Equals:
    - Ref: Env
    - prod
Resources:
  T:
    Type: AWS::DynamoDB::Table
    Properties:
      KeySchema:
      - AttributeName: pk
        KeyType: HASH
      AttributeDefinitions:
      - AttributeName: pk
        AttributeType: S
      BillingMode: PAY_PER_REQUEST
    DeletionPolicy:
      Fn::If:
      - Prod
      - Retain
      - Delete
    UpdateReplacePolicy:
      Fn::If:
      - Prod
      - Retain
      - Delete
