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
      EnablePerformanceInsights: true
      PerformanceInsightsKMSKeyId: 1234abcd-12ab-34cd-56ef-1234567890ab
