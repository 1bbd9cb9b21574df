AWSTemplateFormatVersion: "2010-09-09"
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
