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
      - AttributeName:
          Fn::If:
          - Prod
          - orderId
          - pk
        KeyType: HASH
      AttributeDefinitions:
      - AttributeName:
          Fn::If:
          - Prod
          - orderId
          - pk
        AttributeType: S
      BillingMode: PAY_PER_REQUEST
      TableName:
        Fn::If:
        - Prod
        - Fn::Sub: ${AWS::StackName}-orders
        - app-orders
