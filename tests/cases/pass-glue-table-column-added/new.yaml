Resources:
  X:
    Type: AWS::Glue::Table
    Properties:
      CatalogId: '123456789012'
      DatabaseName: d
      TableInput:
        Name: t
        Description: x
