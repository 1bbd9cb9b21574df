AWSTemplateFormatVersion: "2010-09-09"
Parameters:
  Stage:
    Type: String
Mappings:
  Stages:
    prod: {Name: shop}
    trial: {Name: sandbox}
Resources:
  Database:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: postgres
      EngineVersion: "16.4"
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: "100"
      MasterUsername: appadmin
      ManageMasterUserPassword: true
      DBName: !FindInMap [Stages, !Ref Stage, Name]
