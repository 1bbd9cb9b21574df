Resources:
  T1:
    Type: AWS::EC2::RouteTable
    Properties:
      VpcId: vpc-0a1b2c3d4e5f60718
  T2:
    Type: AWS::EC2::RouteTable
    Properties:
      VpcId: vpc-0a1b2c3d4e5f60718
  As:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties:
      SubnetId: subnet-0a11111111111111a
      RouteTableId:
        Ref: T2
