subdir('shapes')
subdir('clip')
