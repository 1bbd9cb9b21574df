Resources:
  X:
    Type: AWS::EC2::NetworkInterface
    Properties:
      SubnetId: subnet-0a11111111111111a
      PrivateIpAddresses:
      - Primary: false
        PrivateIpAddress: 10.0.0.6
      - Primary: true
        PrivateIpAddress: 10.0.0.5
