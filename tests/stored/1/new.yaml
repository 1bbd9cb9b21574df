AWSTemplateFormatVersion: "2010-09-09"
Resources:
  JobQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 120
      MessageRetentionPeriod: 604800
  Database:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Snapshot
    Properties:
      DBName: store
      Engine: postgres
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: "50"
      MasterUsername: appadmin
      ManageMasterUserPassword: true
  Api:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/shop-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: api.zip
      Environment:
        Variables:
          DB_HOST: !GetAtt Database.Endpoint.Address
          QUEUE_URL: !Ref JobQueue
  Thumbnailer:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/shop-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: thumbnailer.zip
      MemorySize: 1024
  Alerts:
    Type: AWS::SNS::Topic
    Properties:
      Tags:
        - Key: team
          Value: storefront
Outputs:
  DatabaseHost:
    Value: !GetAtt Database.Endpoint.Address
    Export:
      Name: shop-db-host
