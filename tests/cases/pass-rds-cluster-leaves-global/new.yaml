Resources:
  X:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-mysql
