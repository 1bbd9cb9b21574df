Parameters:
  Env:
    Type: String
    Default: dev
Conditions:
  Prod:
    Fn::Equals:
    - Ref: Env
    - prod
Resources:
  D:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: postgres
      EngineVersion: '16.4'
      DBInstanceClass: db.t4g.medium
      AllocatedStorage: '100'
      MasterUsername: app
      ManageMasterUserPassword: true
      DBName:
        Fn::If:
        - Prod
        - shop
        - shop
      DeletionProtection:
        Fn::If:
        - Prod
        - true
        - Ref: AWS::NoValue
      KmsKeyId:
        Fn::If:
        - Prod
        - Ref: AWS::NoValue
        - Ref: AWS::NoValue
