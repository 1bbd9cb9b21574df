Resources:
  X:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: mariadb
      EngineVersion: 10.6.18
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: '100'
      MasterUsername: app
      ManageMasterUserPassword: true
