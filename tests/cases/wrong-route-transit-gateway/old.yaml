AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Routes:
    Type: AWS::EC2::RouteTable
    Properties:
      VpcId: vpc-0123456789abcdef0
  Hub:
    Type: AWS::EC2::TransitGateway
  Link:
    Type: AWS::EC2::TransitGatewayAttachment
    Properties:
      TransitGatewayId: !Ref Hub
      VpcId: vpc-0123456789abcdef0
      SubnetIds: [subnet-0a11111111111111a]
