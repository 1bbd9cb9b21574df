Resources:
  Pg:
    Type: AWS::RDS::DBParameterGroup
    Properties:
      Family: postgres16
      Description: x
      Parameters:
        shared_preload_libraries: pg_stat_statements,pg_cron
  D:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: postgres
      EngineVersion: '16.4'
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: '100'
      MasterUsername: app
      ManageMasterUserPassword: true
      DBParameterGroupName:
        Ref: Pg
