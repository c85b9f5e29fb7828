return 'café'
