AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Alias:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: Z0123456789ABCDEFGHIJ
      Name: www.example.com.
      Type: CNAME
      TTL: "300"
      ResourceRecords: [blue.example.com]
