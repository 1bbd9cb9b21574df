AWSTemplateFormatVersion: "2010-09-09"
Resources:
  EgressAddress:
    Type: AWS::EC2::EIP
    Properties:
      Domain: vpc
      Tags:
        - {Key: Name, Value: partner-egress}
