Resources:
  Blue:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: Z0123456789ABC
      Name: api.example.com
      Type: A
      TTL: '300'
      ResourceRecords:
      - 192.0.2.1
      SetIdentifier: blue
      Weight: 100
