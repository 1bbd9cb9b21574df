Resources:
  Cluster:
    Type: AWS::RDS::DBCluster
    Properties: {Engine: aurora-postgresql, MasterUsername: app, ManageMasterUserPassword: true, Port: 5432}
