from lifeled.daemon.folders import check_startable as check_startable
