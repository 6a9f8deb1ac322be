module Broker (module Handle, ClientVal (..), create, recipients, topics, subscribe, unsubscribe, setOnline) where

import Control.Monad (forM_, unless, when)
import Data.IORef
import Data.Int (Int32)
import qualified Data.IntMap.Strict as IntMap
import Data.List (delete)
import qualified Data.Map.Strict as Map
import Data.Text (Text)
import Handle

data ClientVal = ClientVal !Int32 !Bool

type Client = Handle ClientVal

-- | Presence is tested at delivery, which makes `setOnline` free.
data Broker = Broker
    { byTopic :: !(IORef (Map.Map Text (IORef (IntMap.IntMap Client))))
    , byClient :: !(IORef (IntMap.IntMap [Text]))
    }

create :: IO Broker
create = Broker <$> newIORef Map.empty <*> newIORef IntMap.empty

recipients :: Broker -> Text -> (Client -> IO ()) -> IO ()
recipients broker topic callback = do
    found <- Map.lookup topic <$> readIORef (byTopic broker)
    forM_ found $ \clients -> mapM_ deliver =<< readIORef clients
  where
    deliver client = readHandle client >>= \(ClientVal _ online) -> when online (callback client)

topics :: Broker -> Client -> (Text -> IO ()) -> IO ()
topics broker client callback =
    mapM_ callback . IntMap.findWithDefault [] (number client) =<< readIORef (byClient broker)

subscribe, unsubscribe :: Broker -> Text -> Client -> IO ()
subscribe broker topic client = do
    clients <- maybe open pure . Map.lookup topic =<< readIORef (byTopic broker)
    before <- readIORef clients
    unless (IntMap.member (number client) before) $ do
        writeIORef clients $! IntMap.insert (number client) client before
        modifyIORef' (byClient broker) (IntMap.insertWith (const (topic :)) (number client) [topic])
  where
    open = do
        clients <- newIORef IntMap.empty
        clients <$ modifyIORef' (byTopic broker) (Map.insert topic clients)
unsubscribe broker topic client = do
    found <- Map.lookup topic <$> readIORef (byTopic broker)
    forM_ found $ \clients -> do
        before <- readIORef clients
        when (IntMap.member (number client) before) $ do
            let after = IntMap.delete (number client) before
                without names = let others = delete topic names in length others `seq` others
            if IntMap.null after then modifyIORef' (byTopic broker) (Map.delete topic) else writeIORef clients after
            modifyIORef' (byClient broker) (IntMap.adjust without (number client))

setOnline :: Broker -> Client -> Bool -> IO ()
setOnline _ client online = readHandle client >>= \(ClientVal own _) -> writeHandle client (ClientVal own online)
