Resources:
  Db:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: app/Db
      VpcId: vpc-0a1b2c3d4e5f60718
      SecurityGroupEgress:
      - CidrIp: 0.0.0.0/0
        Description: Allow all outbound traffic by default
        IpProtocol: '-1'
  Cache:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: app/Cache
      VpcId: vpc-0a1b2c3d4e5f60718
      SecurityGroupEgress:
      - CidrIp: 0.0.0.0/0
        Description: Allow all outbound traffic by default
        IpProtocol: '-1'
  Api:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: app/Api
      VpcId: vpc-0a1b2c3d4e5f60718
      SecurityGroupEgress:
      - CidrIp: 0.0.0.0/0
        Description: Allow all outbound traffic by default
        IpProtocol: '-1'
  Batch:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: app/Batch
      VpcId: vpc-0a1b2c3d4e5f60718
      SecurityGroupEgress:
      - CidrIp: 0.0.0.0/0
        Description: Allow all outbound traffic by default
        IpProtocol: '-1'
  New:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: new
      VpcId: vpc-0a1b2c3d4e5f60718
  NewOut:
    Type: AWS::EC2::SecurityGroupEgress
    Properties:
      GroupId:
        Fn::GetAtt:
        - New
        - GroupId
      CidrIp: 10.0.0.0/8
      IpProtocol: tcp
      FromPort: 443
      ToPort: 443
