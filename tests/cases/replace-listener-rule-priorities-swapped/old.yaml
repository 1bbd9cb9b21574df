AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Balancer:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    Properties:
      Subnets: [subnet-0a11111111111111a, subnet-0b22222222222222b]
      SecurityGroups: [sg-0123456789abcdef0]
  Listener:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Balancer
      Port: 80
      Protocol: HTTP
      DefaultActions:
        - Type: fixed-response
          FixedResponseConfig: {StatusCode: "404"}
  Health:
    Type: AWS::ElasticLoadBalancingV2::ListenerRule
    Properties:
      ListenerArn: !Ref Listener
      Priority: 10
      Conditions:
        - Field: path-pattern
          Values: ["/health"]
      Actions:
        - Type: fixed-response
          FixedResponseConfig: {StatusCode: "200"}
  Admin:
    Type: AWS::ElasticLoadBalancingV2::ListenerRule
    Properties:
      ListenerArn: !Ref Listener
      Priority: 20
      Conditions:
        - Field: path-pattern
          Values: ["/admin/*"]
      Actions:
        - Type: fixed-response
          FixedResponseConfig: {StatusCode: "403"}
