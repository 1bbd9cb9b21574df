Resources:
  X:
    Type: AWS::EC2::NetworkInterface
    Properties:
      SubnetId: subnet-0a11111111111111a
      PrivateIpAddresses:
      - Primary: true
        PrivateIpAddress: 10.0.0.5
