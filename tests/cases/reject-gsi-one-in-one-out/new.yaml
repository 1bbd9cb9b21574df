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
      - AttributeName: a
        AttributeType: S
      - AttributeName: c
        AttributeType: S
      BillingMode: PAY_PER_REQUEST
      GlobalSecondaryIndexes:
      - IndexName: by-a
        KeySchema:
        - AttributeName: a
          KeyType: HASH
        Projection:
          ProjectionType: ALL
      - IndexName: by-c
        KeySchema:
        - AttributeName: c
          KeyType: HASH
        Projection:
          ProjectionType: ALL
