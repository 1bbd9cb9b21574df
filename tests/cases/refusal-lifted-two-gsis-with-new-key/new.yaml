Resources:
  T:
    Type: AWS::DynamoDB::Table
    Properties:
      KeySchema:
      - AttributeName: id
        KeyType: HASH
      AttributeDefinitions:
      - AttributeName: id
        AttributeType: S
      - AttributeName: a
        AttributeType: S
      - AttributeName: b
        AttributeType: S
      BillingMode: PAY_PER_REQUEST
      GlobalSecondaryIndexes:
      - IndexName: by-a
        KeySchema:
        - AttributeName: a
          KeyType: HASH
        Projection:
          ProjectionType: ALL
      - IndexName: by-b
        KeySchema:
        - AttributeName: b
          KeyType: HASH
        Projection:
          ProjectionType: ALL
