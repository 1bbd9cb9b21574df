Resources:
  X:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: postgres
      EngineVersion: '16.4'
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: '100'
      MasterUsername: app
      ManageMasterUserPassword: true
      CACertificateIdentifier: rds-ca-2019
      CertificateRotationRestart: false
