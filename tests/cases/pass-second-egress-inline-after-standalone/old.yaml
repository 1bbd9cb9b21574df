Resources:
  App:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: app
      VpcId: vpc-0a1b2c3d4e5f60718
  Https:
    Type: AWS::EC2::SecurityGroupEgress
    Properties:
      GroupId:
        Fn::GetAtt:
        - App
        - GroupId
      CidrIp: 10.0.0.0/8
      IpProtocol: tcp
      FromPort: 443
      ToPort: 443
