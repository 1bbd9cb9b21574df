AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Stage:
    Type: String
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: id, AttributeType: S}
      KeySchema:
        - {AttributeName: id, KeyType: HASH}
      TableName: !If [IsProd, orders-prod, !Join ["-", [orders, !Ref Stage]]]
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Select [1, !Split ["/", app/jobs]]
