AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  KeyName:
    Type: String
Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: !Ref KeyName, AttributeType: S}
      KeySchema:
        - {AttributeName: !Ref KeyName, KeyType: HASH}
