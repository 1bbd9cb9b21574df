Outputs:
  Out:
    Value:
      Fn::Sub: ${Sg.GroupId},x
    Export:
      Name:
        Fn::Sub: ${AWS::StackName}-sg
Resources:
  Sg:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: db
      VpcId: vpc-0a1b2c3d4e5f60718
      SecurityGroupEgress:
      - CidrIp: 0.0.0.0/0
        Description: Allow all outbound traffic by default
        IpProtocol: '-1'
