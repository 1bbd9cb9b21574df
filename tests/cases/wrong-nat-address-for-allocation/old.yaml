AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Address:
    Type: AWS::EC2::EIP
    Properties:
      Domain: vpc
