AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AppLog:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30
  Legacy:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: id, AttributeType: S}
      KeySchema:
        - {AttributeName: id, KeyType: HASH}
      DeletionProtectionEnabled: true
