Resources:
  Www:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: Z0123456789ABC
      Name: www.example.com
      Type: A
      TTL: '300'
      ResourceRecords:
      - 192.0.2.1
